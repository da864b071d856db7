package jobstats.insight.advice;

import java.util.Optional;
import java.util.OptionalLong;
import jobstats.insight.script.Request;

/**
 * Advice as the plain numbers that a workflow tool takes. What is to stay as it is, is empty.
 *
 * @param mebibytes for each node
 * @param cpus of the job's one task
 */
public record TaskSettings(
    OptionalLong mebibytes,
    OptionalLong minutes,
    OptionalLong cpus,
    OptionalLong gpus,
    Optional<String> partition) {
  static TaskSettings of(Advice advice) {
    ResourceRequest before = advice.job().current();
    ResourceRequest after = advice.advised();
    // Memory that follows the cores has to be named when they change.
    boolean memory =
        advice.changes().stream().anyMatch(change -> Request.MEMORY.contains(change.option()));
    return new TaskSettings(
        memory
            ? OptionalLong.of((long) Math.ceil(after.bytes() / (1 << 20)))
            : OptionalLong.empty(),
        changed(before.seconds() / 60, after.seconds() / 60),
        changed(before.cpus(), after.cpus()),
        changed(before.gpus(), after.gpus()),
        Optional.of(after.partition()).filter(name -> !name.equals(before.partition())));
  }

  public boolean isEmpty() {
    return mebibytes.isEmpty()
        && minutes.isEmpty()
        && cpus.isEmpty()
        && gpus.isEmpty()
        && partition.isEmpty();
  }

  private static OptionalLong changed(long before, long after) {
    return before == after ? OptionalLong.empty() : OptionalLong.of(after);
  }
}
