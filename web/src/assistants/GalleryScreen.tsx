import { useQuery } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useTranslation } from "react-i18next";
import { useLocation } from "wouter";
import { api, dataOf, newId, type Profile } from "../api/client";
import { cache, useAssistants } from "../api/queries";
import { SearchBox, useQueryText } from "../search/SearchBox";
import { newChatAddress, useWorkspaceId } from "../shell/places";
import { matches } from "../ui/format";
import { Nothing, Screen } from "../ui/Screen";
import { attempt } from "../ui/toasts";
import { Card } from "./AssistantCards";

export function GalleryScreen() {
  const { t } = useTranslation();
  const [, navigate] = useLocation();
  const query = useQueryText();
  const [assistants, workspaceId] = [useAssistants(), useWorkspaceId()];
  const gallery = useQuery({ queryKey: ["gallery"], queryFn: () => dataOf(api.GET("/api/gallery")) }).data;
  const shown = gallery?.filter(({ name, description, prompt }) => matches(query, name, description, prompt));

  async function use(profile: Profile) {
    const same = assistants?.find(
      (one) => !one.workspace_id && one.name === profile.name && one.prompt === profile.prompt,
    );
    const { id } = same ?? (await dataOf(api.PUT("/api/assistants", { body: { ...profile, id: newId() } })));
    await cache.refetchQueries({ queryKey: ["assistants"] });
    navigate(newChatAddress(workspaceId, { assistant: id }));
  }

  return (
    <Screen title={t("gallery.title")}>
      <p className="muted">{t("gallery.lead")}</p>
      <SearchBox label={t("gallery.search")} />
      {shown?.length === 0 && (
        <Nothing icon={SearchX}>
          <p>{t("search.nothing", { query })}</p>
        </Nothing>
      )}
      <ul className="cards">
        {shown?.map((profile) => (
          <Card key={profile.name} profile={{ ...profile, author: "" }}>
            <button
              type="button"
              className="chip"
              aria-label={t("gallery.useNamed", { name: profile.name })}
              onClick={() => attempt(use(profile))}
            >
              {t("gallery.use")}
            </button>
          </Card>
        ))}
      </ul>
    </Screen>
  );
}
