import { useMutation } from "@tanstack/react-query";
import { Bot, Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { Link } from "wouter";
import { checkedFetch } from "../api/client";
import { useAssistants, useWorkspaces } from "../api/queries";
import { useWorkspaceId } from "../shell/places";
import { Dialog } from "../ui/Dialog";
import { FileButton } from "../ui/FileButton";
import { Field, Group, Text } from "../ui/fields";
import { Notice } from "../ui/Notice";
import { Nothing, Screen } from "../ui/Screen";
import { toast } from "../ui/toasts";
import { workspaceChoices } from "../workspace/tree";
import { AssistantCards } from "./AssistantCards";

export function AssistantsScreen() {
  const { t } = useTranslation();
  const [importing, setImporting] = useState(false);
  const assistants = useAssistants() ?? [];
  const workspaceId = useWorkspaceId();
  const places = [["", t("assistants.everywhere")], ...workspaceChoices(useWorkspaces() ?? [])] as const;
  return (
    <Screen
      title={t("assistants.title")}
      actions={
        <>
          <button type="button" className="secondary" onClick={() => setImporting(true)}>
            {t("assistants.import")}
          </button>
          <Link href="/gallery" className="secondary">
            {t("gallery.title")}
          </Link>
          <Link href="/assistants/new" className="primary" aria-label={t("assistants.new")}>
            <Plus aria-hidden /> {t("new")}
          </Link>
        </>
      }
    >
      {!assistants.length && (
        <Nothing icon={Bot}>
          <p>{t("assistants.nothing")}</p>
          <Link href="/gallery">{t("assistants.browse")}</Link>
        </Nothing>
      )}
      {places.map(([id, label]) => {
        const here = assistants.filter(({ workspace_id }) => (workspace_id ?? "") === id);
        return (
          here.length > 0 && (
            <Group key={id} title={label}>
              <AssistantCards assistants={here} workspaceId={workspaceId} />
            </Group>
          )
        );
      })}
      {importing && <Import onClose={() => setImporting(false)} />}
    </Screen>
  );
}

function Import({ onClose }: { onClose(): void }) {
  const { t } = useTranslation();
  const [pasted, setPasted] = useState("");
  const importing = useMutation({
    mutationFn: async (body: File | string) => {
      const added = await (await checkedFetch("/api/assistants/import", { method: "POST", body })).json();
      toast(t("assistants.imported", { count: added.length }));
      onClose();
    },
  });
  return (
    <Dialog title={t("assistants.importTitle")} onClose={onClose}>
      <Field label={t("assistants.paste")}>
        <Text rows={6} code value={pasted} set={setPasted} />
      </Field>
      {importing.error && <Notice>{importing.error.message}</Notice>}
      <footer className="row">
        <FileButton accept=".json,application/json" onFile={importing.mutate}>
          {t("assistants.importFile")}
        </FileButton>
        <button type="button" className="primary" disabled={!pasted.trim()} onClick={() => importing.mutate(pasted)}>
          {t("assistants.import")}
        </button>
      </footer>
    </Dialog>
  );
}
