import { t } from "i18next";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

type Schemas = components["schemas"];
export type AudioPart = Schemas["AudioPart"];
export type Chat = Schemas["Chat"];
export type Message = Schemas["Message"];
export type ModelFiles = Schemas["ModelFiles"];
export type Preset = Schemas["Preset"];
export type ServerEvent = Schemas["Event"];
export type Settings = Schemas["Settings"];
export type Status = Schemas["AppStatus"];

/** Any failure becomes an Error whose message can be shown. */
export async function checkedFetch(request: Request | string, options?: RequestInit): Promise<Response> {
  const response = await fetch(request, options).catch((error) => {
    throw options?.signal?.aborted ? error : new Error(t("shell.offline"));
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Error(body?.error?.message ?? response.statusText);
}

export const api = createClient<paths>({ fetch: (request) => checkedFetch(request) });

export async function dataOf<T>(request: Promise<{ data?: T }>): Promise<T> {
  return (await request).data as T;
}

export const socketAddress = (path: string) => `${location.origin.replace("http", "ws")}${path}`;

export const newId = () => crypto.randomUUID().replaceAll("-", "");
