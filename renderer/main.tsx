import { createRoot } from "react-dom/client";
import { followHost } from "./follow-host.ts";
import { setTheme, useTheme } from "./settings/theme.ts";
import { App } from "./shell/app.tsx";

setTheme(useTheme.getState());
followHost();

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
