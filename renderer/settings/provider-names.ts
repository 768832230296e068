import { PROVIDER_PRESETS, type ProviderPreset } from "../../app/contract/providers.ts";

export function presetOf(id: string | undefined): ProviderPreset | undefined {
  return PROVIDER_PRESETS.find((preset) => preset.id === id);
}

export function providerName(id: string): string {
  return presetOf(id)?.name ?? id;
}
