import { TriangleAlert } from "lucide-react";
import { useConnection } from "../host/connection.ts";
import { useHost } from "../host/host-store.ts";
import { Spinner } from "../ui/spinner.tsx";

export function Banners() {
  const problems = useHost((host) => host.problems);
  const offline = useConnection() === "offline";
  return (
    <div className="relative z-10 shrink-0 text-sm">
      {problems.map((problem) => (
        <p
          key={problem}
          role="alert"
          className="wrap-anywhere flex gap-2.5 border-b bg-warning-soft px-4 py-2 text-warning"
        >
          <TriangleAlert className="mt-0.5" />
          {problem}
        </p>
      ))}
      {/* It floats, so that a lost connection moves nothing that is being read. */}
      <div role="status" className="pointer-events-none absolute inset-x-3 top-full mt-3 flex justify-center">
        {offline && (
          <p className="floating flex items-center gap-2.5 px-3.5 py-2 text-muted">
            <Spinner />
            <span>
              <strong className="font-medium text-ink">Reconnecting…</strong> Work carries on when Parlor is running
              again.
            </span>
          </p>
        )}
      </div>
    </div>
  );
}
