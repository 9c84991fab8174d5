import { t } from "i18next";
import type { ModelInfo } from "../api/client";
import { useModels } from "../api/queries";
import { MaybeSelect } from "../ui/fields";

export function modelLabel({ title, provider, local }: ModelInfo) {
  return provider ? t(local ? "models.served" : "models.remote", { title, provider }) : title;
}

export function ModelSelect(props: { none: string; value: string | null; set(value: string | null): void }) {
  return <MaybeSelect options={useModels()?.models.map((model) => [model.name, modelLabel(model)]) ?? []} {...props} />;
}
