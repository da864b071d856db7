package jobstats.web.review;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import jobstats.core.job.Job;
import jobstats.core.job.JobDetails;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.energy.gpu.GuessedRating;
import jobstats.insight.assessment.Assessment;
import jobstats.insight.assessment.Efficiency;
import jobstats.insight.assessment.Share;
import jobstats.insight.assessment.SummaryLookup;
import jobstats.insight.live.JobNow;
import jobstats.insight.notes.Note;
import jobstats.insight.section.Section;
import jobstats.insight.table.Cell;
import jobstats.insight.table.Column;
import jobstats.insight.totals.Columns;
import jobstats.insight.totals.Totals;

/** Jobs as the API gives them. What is unknown is left out. */
public final class JobJson {
  private JobJson() {}

  public static Fields brief(Assessment assessed) {
    JobDetails details = assessed.details();
    Job job = assessed.job();
    Efficiency efficiency = assessed.efficiency();
    Fields fields =
        Json.object()
            .put("job_id", job.label())
            .put("raw_id", job.rawId())
            .put("cluster", job.cluster())
            .put("name", details.name())
            .put("user", details.user())
            .put("account", details.account())
            .put("partition", details.partition())
            .put("state", assessed.attempt().state().name())
            .put("start", job.start());
    if (!job.running()) {
      fields.put("end", job.end());
    }
    assessed.attempt().waited().ifPresent(seconds -> fields.put("wait_seconds", seconds));
    Totals totals = Totals.of(assessed);
    for (Column<Totals> column : Columns.ofListedSums()) {
      if (column.cell().apply(totals) instanceof Cell.Amount amount) {
        fields.put(column.name(), amount.json());
      }
    }
    // Here, energy and carbon have more decimals than in a list.
    return fields
        .put("seconds", job.runSeconds())
        .put("suspended_seconds", job.suspended())
        .put("data", assessed.evidence().key())
        .put("nodes", job.allocation().nodes())
        .put("cpus", job.allocation().cpus())
        .put("gpus", job.allocation().gpus())
        .put("cpu_percent", percent(efficiency.cpu()), 1)
        .put("memory_percent", percent(efficiency.memory()), 1)
        .put("gpu_percent", percent(efficiency.gpu()), 1)
        .put("gpu_memory_percent", percent(efficiency.gpuMemory()), 1)
        .put("energy_kwh", assessed.bill().kwh(), 9)
        .put("energy_basis", assessed.bill().basis().words())
        .put("guessed_ratings", Json.objects(assessed.bill().guesses(), GuessedRating::json))
        .put("emissions_g", assessed.bill().grams(), 6);
  }

  public static Fields whole(Review review) {
    Fields fields = brief(review.job()).put("node_list", review.job().job().nodeList());
    if (review.job().lookup() instanceof SummaryLookup.Found found) {
      fields.put("summary", found.document());
    }
    review.ended().ifPresent(ended -> fields.put("ended", ended));
    review.idleSince().ifPresent(idle -> fields.put("idle", idle));
    review.caveat().ifPresent(caveat -> fields.put("caveat", caveat));
    return fields
        .put("earlier_attempts", Json.objects(review.earlier(), JobJson::brief))
        .put("sections", sections(review))
        .put("measuring", Json.of(review.measuring()))
        .put("notes", Json.objects(review.notes(), JobJson::note));
  }

  /** As {@code jobstats top} has it, with null for what is unknown. */
  public static Fields now(JobNow now) {
    return row(Columns.ofRunningJobs(), now);
  }

  /** As a command's {@code --format json} has it. */
  public static <T> Fields row(List<Column<T>> columns, T row) {
    Fields fields = Json.object();
    columns.forEach(column -> fields.put(column.name(), column.cell().apply(row).json()));
    return fields;
  }

  private static Fields sections(Review review) {
    Fields fields = Json.object();
    for (Section section : review.sections()) {
      fields.put(
          section.name(),
          section
              .json()
              .with("title", Json.of(section.title()))
              .with("notable", Json.of(section.notable()))
              .with("remarks", Json.array(section.remarks().stream().map(Json::of))));
    }
    return fields;
  }

  private static Fields note(Note note) {
    return Json.object()
        .put("rule", note.rule())
        .put("severity", note.severity().name().toLowerCase(Locale.ROOT))
        .put("message", note.message())
        .put("paste", Json.array(note.paste().stream().map(Json::of)));
  }

  public static OptionalDouble percent(Optional<Share> share) {
    return share.stream().mapToDouble(Share::percent).findFirst();
  }
}
