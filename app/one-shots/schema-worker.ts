import { parentPort, workerData } from "node:worker_threads";
import { validate } from "./validate.ts";

parentPort?.postMessage(validate(workerData.schema, workerData.reply));
