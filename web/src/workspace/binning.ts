import { t } from "i18next";
import { api, type Binned } from "../api/client";
import { attempt, toast } from "../ui/toasts";

export const restore = (entry_id: string) =>
  api.POST("/api/bin/{entry_id}/restore", { params: { path: { entry_id } } });

/** Carries out a deletion and offers to undo it. Resolves to whether it happened. */
export async function toBin(request: Promise<{ data?: Binned | null }>): Promise<boolean> {
  const response = await attempt(request);
  const entry = response?.data;
  if (entry) toast(t("bin.moved"), () => restore(entry.id));
  return Boolean(response);
}
