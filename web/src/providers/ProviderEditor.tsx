import { useMutation } from "@tanstack/react-query";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, type Connected, type Connection, dataOf, type ProviderPreset } from "../api/client";
import { cache } from "../api/queries";
import { NotFound } from "../shell/NotFound";
import { useEditing } from "../ui/editing";
import { Field, NumberBox, Select, Text, Toggle } from "../ui/fields";
import { Item, Menu } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import { attempt } from "../ui/toasts";
import { MixEditor } from "./MixEditor";
import { ModelPicks } from "./ModelPicks";
import { useProviders } from "./providers";

const LIST = "/settings/providers";

export function ProviderEditor({ id, presetId }: { id?: string; presetId?: string }) {
  const providers = useProviders();
  if (!providers) return null;
  const known = providers.connected.find(({ connection }) => connection.id === id);
  const preset = providers.presets.find((one) => one.id === (known?.connection.preset ?? presetId));
  if (!preset) return <NotFound />;
  const taken = providers.connected.map(({ connection }) => connection.id);
  let free = preset.id;
  for (let number = 2; taken.includes(free); number++) free = `${preset.id}-${number}`;
  const { name, api, address } = preset;
  const rest = { relays: false, timeout_s: 300, models: [], routes: [], fallback: null, revision: 0 };
  const blank = { id: free, name, preset: preset.id, api, address, ...rest };
  return <Editor saved={known?.connection ?? blank} keySource={known?.key} preset={preset} />;
}

type Props = { saved: Connection; keySource?: Connected["key"]; preset: ProviderPreset };

function Editor({ saved, keySource, preset }: Props) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  // Apart from the other edits, which the browser stores.
  const [key, setKey] = useState<string | null>(null);
  const editsKey = `edit-provider:${keySource ? saved.id : `new-${preset.id}`}`;
  const { value, change, bind, bar } = useEditing(
    editsKey,
    saved,
    async (connection) => {
      await api.PUT("/api/providers", { body: { connection, key } });
      await cache.refetchQueries({ queryKey: ["providers"] });
      navigate(LIST);
    },
    !keySource || key !== null,
  );
  const testing = useMutation({
    mutationFn: () => dataOf(api.POST("/api/providers/test", { body: { connection: value, key } })),
  });
  const remove = () =>
    api
      .DELETE("/api/providers/{provider_id}", { params: { path: { provider_id: saved.id } } })
      .then(() => navigate(LIST));
  const { mix: _, ...protocols } = t("providers.apis", { returnObjects: true });
  const keyHelp = preset.key_variable
    ? t("providers.keyOrVariable", { name: preset.key_variable })
    : t("providers.keyHelp");

  return (
    <Screen
      title={saved.name}
      footer={bar}
      actions={
        keySource && (
          <Menu label={t("actionsFor", { name: saved.name })}>
            <Item icon={Trash2} danger onSelect={() => attempt(remove())}>
              {t("providers.remove")}
            </Item>
          </Menu>
        )
      }
    >
      <Field label={t("name")}>
        <Text {...bind("name")} />
      </Field>
      {!keySource && (
        <Field label={t("providers.id")} help={t("providers.idHelp", { id: value.id })}>
          <Text code {...bind("id")} />
        </Field>
      )}
      {value.api === "mix" ? (
        <MixEditor mix={value} change={change} />
      ) : (
        <>
          <Field label={t("providers.address")}>
            <Text code placeholder={preset.address_example} {...bind("address")} />
          </Field>
          <Field label={t("providers.key")} help={keyHelp}>
            <Text
              secret
              placeholder={keySource && key === null ? t(`providers.keys.${keySource}`) : ""}
              value={key ?? ""}
              set={setKey}
            />
          </Field>
          <Field label={t("providers.api")}>
            <Select options={protocols} value={value.api} set={(api) => change({ api })} />
          </Field>
          {/\/\/(127\.|localhost|\[::1\])/.test(value.address) && (
            <Field label={t("providers.relays")} help={t("providers.relaysHelp")}>
              <Toggle {...bind("relays")} />
            </Field>
          )}
          <Field label={t("providers.timeout")}>
            <NumberBox range={[1, 3600]} value={value.timeout_s} set={(next) => change({ timeout_s: next ?? 300 })} />
          </Field>
          <div className="row">
            <button type="button" className="secondary" disabled={testing.isPending} onClick={() => testing.mutate()}>
              {t("providers.test")}
            </button>
            <small role="status">
              {testing.data && t("providers.works", { count: testing.data.models.length, ms: testing.data.ms })}
            </small>
          </div>
          {testing.error && <Notice>{testing.error.message}</Notice>}
          <ModelPicks listed={testing.data?.models ?? []} {...bind("models")} />
        </>
      )}
    </Screen>
  );
}
