import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import { type ApiError, newId } from "../api/client";
import { remember, useRecalled } from "../api/local";
import { useShortcut } from "../shell/shortcuts";
import { Notice } from "./Notice";
import { toast } from "./toasts";

type Document = { id: string; name: string; revision: number };

/** Edits to an assistant, a workspace or a provider. Until they are saved or discarded they outlive the screen and a reload. */
export function useEditing<T extends Document>(
  key: string,
  saved: T,
  put: (value: T) => Promise<unknown>,
  alsoUnsaved = false,
) {
  const { t } = useTranslation();
  const edits = useRecalled<T>(key);
  const value = edits ?? saved;
  const saving = useMutation({
    mutationFn: async (revision: number) => {
      await put({ ...value, id: value.id || newId(), revision });
      remember(key, null);
      toast(t("editing.saved"));
    },
  });
  const canSave = (edits !== null || alsoUnsaved) && value.name.trim() !== "" && !saving.isPending;
  const save = () => canSave && saving.mutate(value.revision);
  useShortcut("save", save);

  const change = (changes: Partial<T>) => remember(key, { ...value, ...changes });
  const conflict = (saving.error as ApiError | null)?.code === "conflict";
  const bar = (
    <div className="column dock">
      {saving.error && <Notice onDismiss={saving.reset}>{saving.error.message}</Notice>}
      <div className="row savebar">
        <span className="muted">{edits && t(value.name.trim() ? "editing.unsaved" : "editing.needsName")}</span>
        {edits && (
          <button
            type="button"
            className="secondary"
            onClick={() => {
              remember(key, null);
              saving.reset();
            }}
          >
            {t("editing.discard")}
          </button>
        )}
        <button
          type="button"
          className="primary"
          disabled={!canSave}
          onClick={conflict ? () => saving.mutate(saved.revision) : save}
        >
          {t(conflict ? "editing.overwrite" : "editing.save")}
        </button>
      </div>
    </div>
  );
  const bind = <Name extends keyof T>(name: Name) => ({
    value: value[name],
    set: (next: T[Name]) => change({ [name]: next } as unknown as Partial<T>),
  });
  return { value, change, bind, bar };
}
