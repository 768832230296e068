import * as z from "zod";
import { MAX_PATH_CHARS } from "./limits.ts";

/** Inputs come from outside and are checked by schema. Outputs come from the host and need only a type. */
export function call<Shape extends z.ZodRawShape>(shape: Shape) {
  return { returns: <Output = void>() => ({ input: z.strictObject(shape) }) as Call<Shape, Output> };
}

export interface Call<Shape extends z.ZodRawShape, Output> {
  input: z.ZodObject<Shape, z.core.$strict>;
  output?: Output;
}

export const word = z.string().max(512);
export const path = z.string().min(1).max(MAX_PATH_CHARS);
export const upTo = (chars: number, what: string) =>
  z.string().max(chars, `${what} holds at most ${chars} characters.`);
export const rowId = z.int().positive();
/** An agent's id or name. Left out, it is the active cone. */
export const to = word.optional();

/** Far more paths, tools or handles than one scoop is given. */
const MAX_LIST_ITEMS = 256;
export const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_LIST_ITEMS);
