import { useQuery } from "@tanstack/react-query";
import { Cloud, Lock } from "lucide-react";
import { useTranslation } from "react-i18next";
import { api, type Chat, dataOf } from "../api/client";
import { inChat } from "../api/queries";
import { settled } from "./actions";

/** Whether what is said in this chat stays on this machine. */
export function Privacy({ chat: { id, model, assistant_id, titled_by } }: { chat: Chat }) {
  const { t } = useTranslation();
  const { data: destinations } = useQuery({
    queryKey: ["destinations", id, model, assistant_id, titled_by],
    queryFn: () => settled().then(() => dataOf(api.GET("/api/chats/{chat_id}/destinations", inChat(id)))),
    gcTime: 0,
  });
  if (!destinations) return null;
  const where = [...new Set(destinations.map((destination) => destination.where))].join(", ");
  const detail = destinations.map(({ what, where }) => t(`privacy.${what}`, { where })).join(" ");
  return (
    <span className="privacy" data-local={!where} title={detail || t("privacy.localHelp")}>
      {where ? <Cloud aria-hidden /> : <Lock aria-hidden />}
      <span>{where ? t("privacy.sentTo", { where }) : t("privacy.local")}</span>
    </span>
  );
}
