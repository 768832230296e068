import type { Home } from "../home.ts";
import { type Notify, openSurvey, type Survey } from "./survey.ts";

/** Each remembers a folder's tree. One that was dropped is walked anew when it is next needed. */
const MAX_IDLE_SURVEYS = 32;

export type Surveys = ReturnType<typeof keepSurveys>;

/** One survey for each writable folder, however many agents work in it. */
export function keepSurveys(home: Home, notify: Notify) {
  const surveys = new Map<string, Survey>();
  return {
    of(root: string): Survey {
      const survey = surveys.get(root) ?? openSurvey(root, home, notify);
      surveys.delete(root);
      for (const [other, { isIdle }] of surveys)
        if (surveys.size >= MAX_IDLE_SURVEYS && isIdle()) surveys.delete(other);
      surveys.set(root, survey);
      return survey;
    },
    close: () => Promise.all([...surveys.values()].map((survey) => survey.close())),
  };
}
