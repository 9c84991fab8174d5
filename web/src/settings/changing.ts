import { MutationObserver } from "@tanstack/react-query";
import { api, type Settings } from "../api/client";
import { cache, useSettings } from "../api/queries";
import { attempt } from "../ui/toasts";

const key = ["settings"];

/** It shows at once, and the server hears of the changes in the order in which they were made. */
export async function changeSettings(body: Partial<Settings>) {
  cache.setQueryData<Settings>(key, (now) => now && { ...now, ...body });
  const mutationFn = () => api.PATCH("/api/settings", { body });
  await attempt(new MutationObserver(cache, { mutationKey: key, scope: { id: "settings" }, mutationFn }).mutate());
  if (!cache.isMutating({ mutationKey: key })) await cache.invalidateQueries({ queryKey: key });
}

export function useSetting() {
  const settings = useSettings();
  return <Name extends keyof Settings>(name: Name) => ({
    value: settings[name],
    set: (value: Settings[Name]) => changeSettings({ [name]: value }),
  });
}
