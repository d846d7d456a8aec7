import { createContext } from "react";

/** Opens a conversation in the panel, by ID. App provides it; without it, a version has no link to its conversation. */
export const ShowConversationContext = createContext<((id: string) => Promise<void>) | null>(null);
