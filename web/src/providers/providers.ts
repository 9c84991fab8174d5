import { useQuery } from "@tanstack/react-query";
import { api, dataOf } from "../api/client";

export const useProviders = () =>
  useQuery({ queryKey: ["providers"], queryFn: () => dataOf(api.GET("/api/providers")) }).data;
