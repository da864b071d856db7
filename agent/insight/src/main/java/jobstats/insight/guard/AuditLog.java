package jobstats.insight.guard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.List;
import jobstats.core.fault.Failure;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonWriter;
import jobstats.core.text.Figures;

/** One line of JSON for each thing that the guard does. It is opened anew, so it can be rotated. */
record AuditLog(Path file, String cluster, InstantSource clock) {
  void add(String event, Action action, String detail) {
    CoveredJob covered = action.covered();
    Fields line =
        line(event)
            .put("job_id", action.job().label())
            .put("raw_id", action.job().rawId())
            .put("start", Figures.instant(action.job().start()))
            .put("user", covered.user())
            .put("policy", covered.policy().name())
            .put("idle_gpus", action.idleGpus())
            .put("idle_seconds", action.period().seconds());
    covered
        .exemption()
        .ifPresent(
            claim ->
                line.put("exemption_seconds", claim.seconds())
                    .put("exemption_reason", claim.reason()));
    append(detail.isEmpty() ? line : line.put("detail", detail));
  }

  void addWithheld(List<Action> cancellations) {
    append(
        line("withheld")
            .put(
                "job_ids",
                Json.array(cancellations.stream().map(action -> Json.of(action.job().label())))));
  }

  private Fields line(String event) {
    return Json.object()
        .put("time", Figures.instant(clock.instant().getEpochSecond()))
        .put("action", event)
        .put("cluster", cluster);
  }

  private void append(Fields line) {
    try {
      Files.writeString(
          file,
          JsonWriter.compact(line.build()) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND,
          StandardOpenOption.DSYNC);
    } catch (IOException e) {
      throw Failure.of("cannot write " + file, e);
    }
  }
}
