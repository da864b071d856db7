package jobstats.energy.ledger;

import java.util.Optional;
import jobstats.core.fault.Printable;
import jobstats.core.job.JobId;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/**
 * A job that was submitted and is not yet processed.
 *
 * @param cluster known if sbatch named one
 */
public record QueuedJob(JobId id, Optional<String> cluster, Optional<String> cpuProfile) {
  private static final String PROFILE = "cpu_profile_resolution_data";

  static QueuedJob of(LedgerEntry entry) {
    String id = entry.text("job_id");
    if (!id.matches("[1-9]\\d{0,9}([_+](0|[1-9]\\d{0,9}))?")) {
      throw entry.damage("has the job_id " + Printable.quoted(id));
    }
    Json profile = entry.at(PROFILE);
    Optional<String> name =
        profile instanceof Json.Obj
            ? Optional.of(new LedgerEntry(entry.file(), entry.line(), profile).text("name"))
            : entry.optionalText(PROFILE).filter(text -> !text.equalsIgnoreCase("none"));
    return new QueuedJob(new JobId(id), entry.optionalText("cluster"), name);
  }

  Json json() {
    Fields fields =
        Json.object()
            .put("job_id", id.text())
            .put(
                PROFILE,
                cpuProfile
                    .<Json>map(name -> Json.object().put("Name", name).build())
                    .orElse(Json.of("None")));
    cluster.ifPresent(name -> fields.put("cluster", name));
    return fields.build();
  }
}
