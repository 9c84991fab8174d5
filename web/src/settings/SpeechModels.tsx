import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import type { Settings } from "../api/client";
import { useModels, useSettings } from "../api/queries";
import { ReadAloud } from "../chat/ReadAloud";
import { useLibrary } from "../models/library";
import { useProviders } from "../providers/providers";
import { Field, Group, MaybeSelect, Select, SettlingText } from "../ui/fields";
import { languageName } from "../ui/format";
import { useSetting } from "./changing";

export function LanguageField() {
  const { t } = useTranslation();
  const names = useModels()?.languages.map((code) => [code, languageName(code)]) ?? [["en", languageName("en")]];
  const options = { auto: t("speech.detect"), ...Object.fromEntries(names) } as Record<Settings["language"], string>;
  return (
    <Field label={t("speech.language")}>
      <Select options={options} {...useSetting()("language")} />
    </Field>
  );
}

export function SpeechModels() {
  const { t } = useTranslation();
  const setting = useSetting();
  const { language: chosen, voices } = useSettings();
  const language = chosen === "auto" ? "en" : chosen;
  const available = useModels();
  const recognisers = useLibrary()?.filter(({ kind, state }) => kind === "recogniser" && state === "installed") ?? [];

  const setVoice = (name: string | null) => {
    const { [language]: _, ...others } = voices;
    setting("voices").set(name ? { ...others, [language]: name } : others);
  };
  const spoken = voices[language] ?? available?.default_voice ?? "";
  const voice = available?.voices.find(({ name }) => name === spoken || spoken.startsWith(`${name}#`));
  const suitable = available?.voices.filter((one) => one.language === language) ?? [];
  const notes = voice && [
    voice.licence ? t("speech.licence", { licence: voice.licence }) : t("speech.noLicence"),
    !voice.in_time && t("speech.slow", { ms: voice.first_piece_ms }),
    voice.language !== language && t("speech.accent"),
  ];
  return (
    <Group title={t("speech.title")}>
      <LanguageField />
      <Engine
        label={t("speech.recogniser")}
        usual={t("settings.modelFromSetup")}
        example="whisper-1"
        installed={recognisers.map(({ name, title }) => [name, title])}
        {...setting("recogniser")}
      />
      <Engine
        label={t("speech.voice", { language: languageName(language) })}
        help={notes?.filter(Boolean).join(" ")}
        usual={t("speech.best")}
        example="tts-1#alloy"
        installed={suitable.map(({ name, title }) => [name, title])}
        value={voices[language] ? (voice?.name ?? spoken) : null}
        set={setVoice}
      />
      {voice && voice.speakers.length > 0 && (
        <Field label={t("speech.speaker")}>
          <MaybeSelect
            none={t("default")}
            options={voice.speakers.map((speaker) => [speaker, speaker])}
            value={spoken.slice(voice.name.length + 1) || null}
            set={(speaker) => setVoice(speaker ? `${voice.name}#${speaker}` : voice.name)}
          />
        </Field>
      )}
      <div className="row">
        <ReadAloud
          key={spoken}
          label={t("speech.preview")}
          address={`/api/speech?${new URLSearchParams({ voice: spoken, text: t("speech.sample") })}`}
        />
        <Link href="/settings/models" className="chip">
          {t("speech.more")}
        </Link>
      </div>
    </Group>
  );
}

type EngineProps = {
  label: string;
  help?: string;
  usual: string;
  example: string;
  installed: [string, string][];
  value: string | null;
  set(value: string | null): void;
};

/** A model on this machine, or one that a provider serves, whose name is then typed in. */
function Engine({ label, help, usual, example, installed, value, set }: EngineProps) {
  const { t } = useTranslation();
  const servers =
    useProviders()?.connected.filter(({ connection }) => ["chat", "responses"].includes(connection.api)) ?? [];
  const prefix = servers.map(({ connection }) => `${connection.id}/`).find((start) => value?.startsWith(start));
  const served = servers.map(({ connection: { id, name }, local }): [string, string] => [
    `${id}/`,
    t(local ? "speech.on" : "speech.onRemote", { name }),
  ]);
  return (
    <>
      <Field label={label} help={help}>
        <MaybeSelect
          none={usual}
          options={[...installed, ...served]}
          value={prefix ?? value}
          set={(next) => set(next?.endsWith("/") ? next + example : next)}
        />
      </Field>
      {prefix && (
        <Field label={t("speech.remoteName")} help={t("speech.like", { example })}>
          <SettlingText code value={value?.slice(prefix.length) ?? ""} set={(name) => set(prefix + name.trim())} />
        </Field>
      )}
    </>
  );
}
