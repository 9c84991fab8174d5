import { useTranslation } from "react-i18next";
import { useLocation, useSearchParams } from "wouter";
import { type Assistant, api } from "../api/client";
import { cache, useAssistants, useModels, useWorkspaces } from "../api/queries";
import { ModelSelect } from "../settings/ModelSelect";
import { NotFound } from "../shell/NotFound";
import { AvatarPicker } from "../ui/AvatarPicker";
import { useEditing } from "../ui/editing";
import { Field, Group, Lines, MaybeSelect, NumberBox, Select, Text, Toggle } from "../ui/fields";
import { languageName } from "../ui/format";
import { Screen } from "../ui/Screen";
import { workspaceChoices } from "../workspace/tree";
import { AssistantMenu } from "./AssistantCards";
import { Preview } from "./Preview";
import { VariablesEditor } from "./VariablesEditor";

const RANGES = {
  temperature: [0, 2, 0.1],
  top_p: [0, 1, 0.05],
  presence_penalty: [-2, 2, 0.1],
  frequency_penalty: [-2, 2, 0.1],
  max_tokens: [1, 1_000_000, 1],
  seed: [0, 2 ** 31 - 1, 1],
  thinking_budget: [1024, 1_000_000, 1024],
};

const BLANK: Assistant = {
  id: "",
  workspace_id: null,
  revision: 0,
  name: "",
  avatar: null,
  description: "",
  author: "",
  homepage: "",
  prompt: "",
  template: "{{ _rolePrompt }}",
  variables: [],
  prompt_role: "system",
  model: null,
  model_settings: {
    temperature: null,
    top_p: null,
    presence_penalty: null,
    frequency_penalty: null,
    max_tokens: null,
    seed: null,
    stop: [],
    effort: null,
    thinking_budget: null,
    retries: 2,
  },
  stream: true,
  history_limit: null,
  voice: null,
  language: null,
};

export function AssistantEditor({ id }: { id?: string }) {
  const [query] = useSearchParams();
  const found = useAssistants()?.find((one) => one.id === id);
  if (id && !found) return <NotFound />;
  return <Editor saved={found ?? { ...BLANK, workspace_id: query.get("workspace") }} />;
}

function Editor({ saved }: { saved: Assistant }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const key = `edit-assistant:${saved.id || `new-in-${saved.workspace_id}`}`;
  const { value, change, bind, bar } = useEditing(key, saved, async (body) => {
    await api.PUT("/api/assistants", { body });
    await cache.refetchQueries({ queryKey: ["assistants"] });
    navigate(`/assistants/${body.id}`, { replace: true });
  });
  const available = useModels();
  const settings = value.model_settings;
  const tune = (changes: Partial<typeof settings>) => change({ model_settings: { ...settings, ...changes } });

  return (
    <Screen
      title={saved.name || t("assistants.new")}
      actions={saved.id && <AssistantMenu assistant={saved} />}
      footer={bar}
    >
      <Field label={t("name")}>
        <Text {...bind("name")} />
      </Field>
      <Field label={t("avatar.title")}>
        <AvatarPicker name={value.name} {...bind("avatar")} />
      </Field>
      <Field label={t("assistant.place")}>
        <MaybeSelect
          none={t("assistants.everywhere")}
          options={workspaceChoices(useWorkspaces() ?? [])}
          {...bind("workspace_id")}
        />
      </Field>
      <Field label={t("assistant.prompt")} help={t("assistant.promptHelp")}>
        <Text rows={5} {...bind("prompt")} />
      </Field>
      <Group title={t("assistant.templateTitle")}>
        <Field label={t("assistant.template")} help={t("assistant.templateHelp", { example: BLANK.template })}>
          <Text rows={3} code {...bind("template")} />
        </Field>
        <VariablesEditor {...bind("variables")} />
        <Field label={t("assistant.role")}>
          <Select options={t("assistant.roles", { returnObjects: true })} {...bind("prompt_role")} />
        </Field>
      </Group>
      <Group title={t("preview.title")}>
        <Preview
          request={{ assistant: { ...value, id: value.id || "new", name: value.name.trim() || t("assistants.new") } }}
        />
      </Group>
      <Group title={t("assistant.speech")}>
        <Field label={t("assistant.language")} help={t("assistant.languageHelp")}>
          <MaybeSelect
            none={t("default")}
            options={available?.languages.map((code) => [code, languageName(code)]) ?? []}
            value={value.language}
            set={(language) => change({ language: language as Assistant["language"] })}
          />
        </Field>
        <Field label={t("assistant.voice")}>
          <MaybeSelect
            none={t("default")}
            options={available?.voices.map(({ name, title }) => [name, title]) ?? []}
            {...bind("voice")}
          />
        </Field>
      </Group>
      <Group title={t("model")}>
        <Field label={t("model")}>
          <ModelSelect none={t("default")} {...bind("model")} />
        </Field>
        {(Object.keys(RANGES) as (keyof typeof RANGES)[]).map((name) => (
          <Field key={name} label={t(`assistant.${name}`)}>
            <NumberBox
              range={RANGES[name]}
              placeholder={t("default")}
              value={settings[name]}
              set={(next) => tune({ [name]: next })}
            />
          </Field>
        ))}
        <Field label={t("assistant.effort")}>
          <MaybeSelect
            none={t("default")}
            options={Object.entries(t("efforts", { returnObjects: true }))}
            value={settings.effort}
            set={(effort) => tune({ effort: effort as typeof settings.effort })}
          />
        </Field>
        <Field label={t("assistant.retries")} help={t("assistant.retriesHelp")}>
          <NumberBox range={[0, 5, 1]} value={settings.retries} set={(next) => tune({ retries: next ?? 0 })} />
        </Field>
        <Field label={t("assistant.history")} help={t("assistant.historyHelp")}>
          <NumberBox range={[1, 100_000, 1]} placeholder={t("assistant.allThatFit")} {...bind("history_limit")} />
        </Field>
        <Field label={t("assistant.stream")}>
          <Toggle {...bind("stream")} />
        </Field>
        <Field label={t("assistant.stop")} help={t("onePerLine")}>
          <Lines value={settings.stop} set={(stop) => tune({ stop })} />
        </Field>
      </Group>
      <Group title={t("assistant.about")}>
        <Field label={t("assistant.author")}>
          <Text {...bind("author")} />
        </Field>
        <Field label={t("assistants.homepage")}>
          <Text placeholder="https://" {...bind("homepage")} />
        </Field>
        <Field label={t("assistant.description")}>
          <Text rows={2} {...bind("description")} />
        </Field>
      </Group>
    </Screen>
  );
}
