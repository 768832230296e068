import { Component, type ReactNode } from "react";
import { messageOf } from "../../app/contract/errors.ts";

/** Shows something else when its children cannot be drawn. */
export class Fallback extends Component<{ instead(fault: string): ReactNode; children: ReactNode }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    // A served window's address holds its access token, and people pass on pictures of errors.
    return { fault: messageOf(error).replaceAll(new URL(".", location.href).href, "") };
  }

  override render() {
    return this.state.fault === undefined ? this.props.children : this.props.instead(this.state.fault);
  }
}
