import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { api, dataOf, type Shelved } from "../api/client";
import { useSettings, useStatus } from "../api/queries";
import { changeSettings, useSetting } from "../settings/changing";
import { Dialog } from "../ui/Dialog";
import { Field, Group, NumberBox, SettlingText, Text } from "../ui/fields";
import { languageName, matches } from "../ui/format";
import { Notice } from "../ui/Notice";
import { attempt } from "../ui/toasts";
import { GpuAdvice } from "./GpuAdvice";
import { pull, useLibrary } from "./library";
import { ModelRow } from "./ModelRow";

const KINDS = ["model", "recogniser", "voice"] as const;
const ON_LEAVING_MS = 60_000;

export function ModelsSettings() {
  const { t } = useTranslation();
  const [name, setName] = useState("");
  const [browsing, setBrowsing] = useState(false);
  const { voices } = useSettings();
  const setting = useSetting();
  const models = useLibrary() ?? [];
  const others = useStatus()?.downloads.filter((download) => !models.some((model) => model.name === download.name));
  const [idle, folders] = [setting("unload_after_min"), setting("model_folders")];
  const use = ({ kind, name, language }: Shelved) =>
    changeSettings(kind === "voice" ? { voices: { ...voices, [language || "en"]: name } } : { [kind]: name });

  return (
    <>
      <GpuAdvice />
      {KINDS.map((kind) => (
        <Group key={kind} title={t(`library.kinds.${kind}`)}>
          <ul className="rows">
            {models
              .filter((model) => model.kind === kind)
              .sort((a, b) => Number(b.state === "installed") - Number(a.state === "installed"))
              .map((model) => (
                <ModelRow key={model.name} model={model} onUse={() => use(model)} />
              ))}
          </ul>
          {kind === "voice" && (
            <button type="button" className="chip" onClick={() => setBrowsing(true)}>
              {t("library.browse")}
            </button>
          )}
        </Group>
      ))}
      <Group title={t("library.more")}>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            attempt(pull(name).then(() => setName("")));
          }}
        >
          <Field label={t("library.byName")} help={t("library.byNameHelp")}>
            <Text code value={name} set={setName} />
            <button type="submit" className="chip" disabled={!name.trim()}>
              {t("player.download")}
            </button>
          </Field>
        </form>
        <ul className="rows">
          {others?.map((model) => (
            <ModelRow key={model.name} model={model} />
          ))}
        </ul>
        <Field label={t("library.folders")} help={t("library.foldersHelp")}>
          <SettlingText
            code
            rows={2}
            restMs={ON_LEAVING_MS}
            value={folders.value.join("\n")}
            set={(text) => folders.set(text.split("\n").flatMap((line) => line.trim() || []))}
          />
        </Field>
        <Field label={t("library.idle")} help={t("library.idleHelp")}>
          <NumberBox onLeaving range={[0, 10_000]} value={idle.value} set={(next) => idle.set(next ?? 0)} />
        </Field>
        <Link href="/setup" className="chip">
          {t("library.setupAgain")}
        </Link>
      </Group>
      {browsing && <PiperVoices onClose={() => setBrowsing(false)} />}
    </>
  );
}

function PiperVoices({ onClose }: { onClose(): void }) {
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  const here = useLibrary();
  const { data, error } = useQuery({
    queryKey: ["piper"],
    queryFn: () => dataOf(api.GET("/api/library/voices")),
    gcTime: 0,
  });
  return (
    <Dialog title={t("library.piper")} onClose={onClose}>
      <Field label={t("library.filter")}>
        <Text value={query} set={setQuery} />
      </Field>
      {error && <Notice>{error.message}</Notice>}
      <ul className="rows long">
        {data
          ?.filter(({ title, language }) => matches(query, title, languageName(language)))
          .map((voice) => (
            <ModelRow key={voice.name} model={here?.find(({ name }) => name === voice.name) ?? voice} />
          ))}
      </ul>
    </Dialog>
  );
}
