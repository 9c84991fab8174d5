import { ArrowUp, Plus, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import type { Connection } from "../api/client";
import { Field, Group, Lines, MaybeSelect, Select } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { useProviders } from "./providers";

type Route = Connection["routes"][number];

const toLines = (names: Route["names"]) =>
  Object.entries(names).map(([shown, real]) => (shown === real ? real : `${shown} = ${real}`));

const fromLines = (lines: string[]) =>
  Object.fromEntries(
    lines
      .map((line) => line.split("=").map((name) => name.trim()))
      .flatMap(([shown, real]) => (shown ? [[shown, real || shown]] : [])),
  );

export function MixEditor({ mix, change }: { mix: Connection; change(changes: Partial<Connection>): void }) {
  const { t } = useTranslation();
  const { routes } = mix;
  const others = useProviders()?.connected.filter(({ connection }) => connection.id !== mix.id) ?? [];
  const members: [string, string][] = [
    ["embedded", t("providers.embedded")],
    ["ollama", "Ollama"],
    ...others.map(({ connection: { id, name } }): [string, string] => [id, name]),
  ];
  return (
    <Group title={t("providers.routes")} help={t("providers.routesHelp")}>
      {routes.map((route, at) => {
        const edit = (changes: Partial<Route>) => change({ routes: routes.with(at, { ...route, ...changes }) });
        const without = routes.toSpliced(at, 1);
        return (
          <div key={at} className="card route">
            <Field label={t("providers.provider")}>
              <Select
                options={Object.fromEntries(members)}
                value={route.provider}
                set={(provider) => edit({ provider })}
              />
              <IconButton
                icon={ArrowUp}
                label={t("providers.earlier")}
                disabled={!at}
                onClick={() => change({ routes: without.toSpliced(at - 1, 0, route) })}
              />
              <IconButton icon={Trash2} label={t("delete")} onClick={() => change({ routes: without })} />
            </Field>
            <Field label={t("providers.names")} help={t("providers.namesHelp")}>
              <Lines value={toLines(route.names)} set={(lines) => edit({ names: fromLines(lines) })} />
            </Field>
          </div>
        );
      })}
      <button
        type="button"
        className="chip"
        onClick={() => change({ routes: [...routes, { provider: "embedded", names: {} }] })}
      >
        <Plus aria-hidden /> {t("providers.addRoute")}
      </button>
      <Field label={t("providers.fallback")} help={t("providers.fallbackHelp")}>
        <MaybeSelect
          none={t("settings.unbound")}
          options={members}
          value={mix.fallback}
          set={(fallback) => change({ fallback })}
        />
      </Field>
    </Group>
  );
}
