import { t } from "i18next";
import type { ModelInfo } from "../api/client";
import { useModels } from "../api/queries";
import { MaybeSelect } from "../ui/fields";

export function modelLabel({ name, title, local }: ModelInfo) {
  if (!local) return t("models.remote", { title });
  return name.startsWith("ollama/") ? t("models.ollama", { title }) : title;
}

export function ModelSelect(props: { none: string; value: string | null; set(value: string | null): void }) {
  return <MaybeSelect options={useModels()?.models.map((model) => [model.name, modelLabel(model)]) ?? []} {...props} />;
}
