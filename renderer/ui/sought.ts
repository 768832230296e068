import { createContext } from "react";

/** Inside the row that a search has led to, the query: whatever holds text back must show it as far as the match. */
export const Sought = createContext("");
