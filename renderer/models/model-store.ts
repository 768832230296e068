import { create } from "zustand";
import { messageOf } from "../../app/contract/errors.ts";
import type { Model, ModelList } from "../../app/contract/providers.ts";
import { call } from "../host/connection.ts";

export const useModels = create<ModelList & { loading: boolean }>(() => ({ models: [], problems: [], loading: false }));

let newest = 0;

/** The last list stays on show until the new one arrives. */
export async function loadModels(): Promise<void> {
  const asked = ++newest;
  useModels.setState({ loading: true });
  const list = await call("models.list", {}).catch((error) => ({
    problems: [{ provider: "", message: messageOf(error) }],
  }));
  if (asked === newest) useModels.setState({ ...list, loading: false });
}

export function useModel(id: string | null): Model | undefined {
  return useModels(({ models }) => models.find((model) => model.id === id));
}
