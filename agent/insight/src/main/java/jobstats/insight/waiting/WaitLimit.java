package jobstats.insight.waiting;

import java.util.OptionalLong;
import jobstats.core.job.SlurmAmount;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.text.Figures;

/**
 * A limit that keeps a job waiting. Memory counts in MiB, and time in minutes.
 *
 * @param holder such as {@code QOS long} or {@code account physics}
 * @param name as sacctmgr or slurm.conf has it
 * @param resource a TRES, {@code jobs} or {@code time}
 * @param inMinutes whether the resource is multiplied by minutes
 * @param asked 0 if unknown
 * @param used empty if the limit is on each job alone, or the reader may not know
 */
public record WaitLimit(
    String holder,
    String name,
    String resource,
    boolean inMinutes,
    long value,
    long asked,
    OptionalLong used) {
  /** Whether the job breaks it even while nothing else runs. */
  boolean excludesJob() {
    return isMinimum() ? asked < value : asked > value;
  }

  boolean isReached() {
    return excludesJob()
        || (!isMinimum() && used.orElse(0) + Math.max(1, asked) > value && used.isPresent());
  }

  WaitLimit withoutUse() {
    return new WaitLimit(holder, name, resource, inMinutes, value, asked, OptionalLong.empty());
  }

  String words() {
    return (name.equals("Total")
            ? "The cluster has %s.".formatted(amount(value))
            : "The limit %s of %s is %s.".formatted(name, holder, amount(value)))
        + (asked == 0 || resource.equals("jobs") ? "" : " The job asks for " + amount(asked) + ".")
        + (used.isEmpty()
            ? ""
            : (name.equals("Total") ? " In use now: " : " Counted against it now: ")
                + amount(used.getAsLong())
                + ".");
  }

  Fields json() {
    Fields fields =
        Json.object()
            .put("holder", holder)
            .put("name", name)
            .put("resource", resource)
            .put("value", value);
    if (asked > 0) {
      fields.put("asked", asked);
    }
    used.ifPresent(amount -> fields.put("used", amount));
    return fields;
  }

  private boolean isMinimum() {
    return name.startsWith("Min");
  }

  private String amount(long count) {
    String noun =
        switch (resource) {
          case "jobs" -> "job";
          case "cpu" -> "CPU";
          case "gres/gpu" -> "GPU";
          case "mem" -> "MB";
          case "node" -> "node";
          default ->
              resource.startsWith("license/")
                  ? resource.substring("license/".length()) + " licence"
                  : resource.startsWith("gres/gpu:")
                      ? resource.substring("gres/gpu:".length()) + " GPU"
                      : resource + " unit";
        };
    if (inMinutes) {
      return Figures.count(count, noun + "-minute");
    }
    return switch (resource) {
      case "time" -> Figures.duration(count * 60);
      case "mem" -> Figures.size((double) count * SlurmAmount.MEBIBYTE) + " of memory";
      default -> Figures.count(count, noun);
    };
  }
}
