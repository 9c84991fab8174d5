import { Plus, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useLocation, useSearchParams } from "wouter";
import { api, type Workspace } from "../api/client";
import { cache, useAssistants, useWorkspaces } from "../api/queries";
import { NotFound } from "../shell/NotFound";
import { AvatarPicker } from "../ui/AvatarPicker";
import { useEditing } from "../ui/editing";
import { Field, Group, MaybeSelect, Text } from "../ui/fields";
import { IconButton } from "../ui/IconButton";
import { Screen } from "../ui/Screen";
import { folderChoices } from "./tree";

// Variables are edited as a list, in which a name may for a moment be empty or used twice.
type Edited = Omit<Workspace, "variables"> & { variables: [name: string, value: string][] };

export function WorkspaceEditor({ id }: { id?: string }) {
  const [query] = useSearchParams();
  const found = useWorkspaces()?.find((one) => one.id === id);
  if (id) return found ? <Editor saved={{ ...found, variables: Object.entries(found.variables) }} /> : <NotFound />;
  const kind = query.get("kind") === "folder" ? "folder" : "workspace";
  const blank = { id: "", name: "", avatar: null, home: "", variables: [], default_assistant_id: null, revision: 0 };
  return <Editor saved={{ ...blank, kind, parent_id: query.get("parent") }} />;
}

function Editor({ saved }: { saved: Edited }) {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const { kind } = saved;
  const key = `edit-${kind}:${saved.id || `new-in-${saved.parent_id}`}`;
  const { value, change, bind, bar } = useEditing(key, saved, async (edited) => {
    const given = edited.variables.filter(([name, text]) => name || text);
    const twice = given.find(([name], at) => given.findIndex(([other]) => other === name) !== at);
    if (twice) throw new Error(t("variables.twice", { name: twice[0] }));
    await api.PUT("/api/workspaces", { body: { ...edited, variables: Object.fromEntries(given) } });
    await cache.refetchQueries({ queryKey: ["workspaces"] });
    navigate(`/workspaces/${edited.id}`, { replace: !saved.id || kind === "folder" });
  });
  const assistants = useAssistants()?.filter(({ workspace_id }) => !workspace_id || workspace_id === saved.id) ?? [];
  const { variables } = value;
  return (
    <Screen title={saved.id ? t("workspace.editing", { name: saved.name }) : t(`workspace.new.${kind}`)} footer={bar}>
      <Field label={t("name")}>
        <Text {...bind("name")} />
      </Field>
      <Field label={t("workspace.icon")}>
        <AvatarPicker name={value.name} kind={kind} {...bind("avatar")} />
      </Field>
      <Field label={t("workspace.folder")}>
        <MaybeSelect
          none={t("workspace.top")}
          options={folderChoices(useWorkspaces() ?? [], saved.id)}
          {...bind("parent_id")}
        />
      </Field>
      {kind === "workspace" && (
        <>
          <Field label={t("workspace.defaultAssistant")} help={t("workspace.defaultAssistantHelp")}>
            <MaybeSelect
              none="Sayso"
              options={assistants.map(({ id, name }) => [id, name])}
              {...bind("default_assistant_id")}
            />
          </Field>
          <Field label={t("workspace.home")} help={t("workspace.homeHelp", { example: "{{ workspace.name }}" })}>
            <Text rows={8} {...bind("home")} />
          </Field>
          <Group title={t("variables.title")} help={t("workspace.variablesHelp")}>
            {variables.map(([name, text], at) => (
              <div key={at} className="card pair">
                <Field label={t("variables.name")}>
                  <Text code value={name} set={(next) => change({ variables: variables.with(at, [next, text]) })} />
                </Field>
                <Field label={t("variables.value")}>
                  <Text rows={1} value={text} set={(next) => change({ variables: variables.with(at, [name, next]) })} />
                </Field>
                <IconButton
                  icon={Trash2}
                  label={t("variables.remove")}
                  onClick={() => change({ variables: variables.toSpliced(at, 1) })}
                />
              </div>
            ))}
            <button type="button" className="chip" onClick={() => change({ variables: [...variables, ["", ""]] })}>
              <Plus aria-hidden /> {t("variables.add")}
            </button>
          </Group>
        </>
      )}
    </Screen>
  );
}
