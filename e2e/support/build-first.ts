import { buildStale } from "../../scripts/build.ts";

export default buildStale;
