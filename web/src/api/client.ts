import { t } from "i18next";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema";

type Schemas = components["schemas"];
export type Assistant = Schemas["Assistant-Output"];
export type AudioPart = Schemas["AudioPart"];
export type AvatarValue = NonNullable<Assistant["avatar"]>;
export type Binned = Schemas["Binned"];
export type Branch = Schemas["Branch"];
export type Chat = Schemas["Chat"];
export type ChatChanges = Schemas["ChatChanges"];
export type Connected = Schemas["Connected"];
export type Connection = Schemas["Connection-Output"];
export type Hit = Schemas["Hit"];
export type Message = Schemas["Message"];
export type ModelFiles = Schemas["ModelFiles"];
export type ModelInfo = Schemas["ModelInfo"];
export type NewChat = Schemas["NewChat"];
export type Preset = Schemas["Preset"];
export type Profile = Schemas["Profile"];
export type ProviderPreset = Schemas["ProviderPreset"];
export type ServerEvent = Schemas["Event"];
export type Settings = Schemas["Settings"];
export type Shelved = Schemas["Shelved"];
export type Status = Schemas["AppStatus"];
export type TreeNode = Schemas["Node"];
export type Variable = Assistant["variables"][number];
export type VariableValue = NonNullable<Variable["default"]>;
export type Workspace = Schemas["Workspace-Output"];

export const MAIN = "main";
export const TEMPORARY = "temp-";

/** `code` is the server's; there is none if the server could not be reached. */
export type ApiError = Error & { code?: string };

/** Any failure becomes an Error whose message can be shown. */
export async function checkedFetch(request: Request | string, options?: RequestInit): Promise<Response> {
  const response = await fetch(request, options).catch((error) => {
    throw options?.signal?.aborted ? error : new Error(t("shell.offline"));
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  const message = body?.error?.message ?? response.statusText;
  throw Object.assign(new Error(message), { code: body?.error?.code ?? "refused" });
}

export const fetchText = async (path: string) => (await checkedFetch(path)).text();

export const api = createClient<paths>({ fetch: (request) => checkedFetch(request) });

export async function dataOf<T>(request: Promise<{ data?: T }>): Promise<T> {
  return (await request).data as T;
}

export const socketAddress = (path: string) => `${location.origin.replace("http", "ws")}${path}`;

export const newId = () => crypto.randomUUID().replaceAll("-", "");
