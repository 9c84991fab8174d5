import { useMutation, useQuery } from "@tanstack/react-query";
import { Trash2, Undo2 } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";
import { api, dataOf } from "../api/client";
import { forgetChats } from "../api/local";
import { Dialog } from "../ui/Dialog";
import { when } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Nothing, Screen } from "../ui/Screen";
import { attempt, toast } from "../ui/toasts";
import { restore } from "./binning";

export function BinScreen() {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const entries = useQuery({ queryKey: ["bin"], queryFn: () => dataOf(api.GET("/api/bin")) }).data;
  const emptying = useMutation({
    mutationFn: async () => {
      setAsking(false);
      forgetChats(await dataOf(api.DELETE("/api/bin")));
    },
  });
  return (
    <Screen
      title={t("bin.title")}
      actions={
        Boolean(entries?.length) && (
          <button type="button" className="secondary" onClick={() => setAsking(true)}>
            {t("bin.empty")}
          </button>
        )
      }
    >
      {emptying.error && <Notice>{emptying.error.message}</Notice>}
      {entries?.length === 0 && (
        <Nothing icon={Trash2}>
          <p>{t(emptying.isPending ? "bin.emptying" : "bin.nothing")}</p>
        </Nothing>
      )}
      <ul className="rows">
        {entries?.map(({ id, kind, title, deleted_at }) => (
          <li key={id} className="row">
            <div>
              <strong>{title || t("bin.untitled")}</strong>
              <small>
                {t(`bin.kinds.${kind}`)} · {when(deleted_at)}
              </small>
            </div>
            <button
              type="button"
              className="chip"
              onClick={() => attempt(restore(id).then(() => toast(t("bin.restored"))))}
            >
              <Undo2 aria-hidden /> {t("bin.restore")}
            </button>
          </li>
        ))}
      </ul>
      {asking && (
        <Dialog title={t("bin.sure")} onClose={() => setAsking(false)}>
          <p>{t("bin.forGood", { count: entries?.length })}</p>
          <footer className="row">
            <button type="button" className="secondary" onClick={() => setAsking(false)}>
              {t("cancel")}
            </button>
            <button type="button" className="primary danger" onClick={() => emptying.mutate()}>
              {t("bin.deleteForGood")}
            </button>
          </footer>
        </Dialog>
      )}
    </Screen>
  );
}
