package jobstats.epilog;

import jobstats.core.js1.Js1;

/** How far a job's summary has come. */
sealed interface Progress {
  record Ready(Js1 comment) implements Progress {}

  /** Its data is not all there, or Prometheus has failed. */
  record Waiting(String reason) implements Progress {}

  /** It is large, and is being read or stands in line for that. */
  record Queued() implements Progress {}
}
