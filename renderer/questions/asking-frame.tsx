import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Pending } from "../../app/contract/pending.ts";
import { Button } from "../ui/button.tsx";
import { Form } from "../ui/form.tsx";
import { settle } from "./pending.ts";
import { PendingCard } from "./pending-card.tsx";

interface AskingFrameProps {
  pending: Pending;
  icon: LucideIcon;
  title: string;
  submit: string;
  refuse: string;
  /** False while there is nothing to send. */
  ready: boolean;
  onSubmit(): void;
  children: ReactNode;
}

/** A card that is answered with more than a yes or a no. */
export function AskingFrame({ submit, refuse, ready, onSubmit, children, ...card }: AskingFrameProps) {
  return (
    <Form onSubmit={() => ready && onSubmit()}>
      <PendingCard
        {...card}
        lapse="dismissed"
        actions={
          <>
            <Button type="submit" look="primary" disabled={!ready}>
              {submit}
            </Button>
            <Button onClick={() => settle(card.pending, { allowed: false })}>{refuse}</Button>
          </>
        }
      >
        {children}
      </PendingCard>
    </Form>
  );
}
