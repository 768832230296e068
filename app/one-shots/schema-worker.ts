import { parentPort, workerData } from "node:worker_threads";
import { validate } from "./validate.ts";

parentPort?.on("message", ({ reply }) => parentPort?.postMessage(validate(workerData.schema, reply)));
