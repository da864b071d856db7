package jobstats.web.job;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.job.JobId;
import jobstats.core.job.JobState;
import jobstats.core.job.TaskLabel;
import jobstats.core.slurm.QueueEntry;

/**
 * A job, a task or a component; or an array's tasks that never started, which have one record.
 *
 * @param label such as {@code 7}, {@code 7_3}, {@code 7_[4-9]} or {@code 7+1}
 * @param recorded its state in accounting, which can lag; {@code UNKNOWN} without a row
 * @param start that of its newest row; 0 unless accounting has one
 * @param end likewise
 */
public record JobPart(String label, JobState state, JobState recorded, long start, long end) {
  static final Comparator<JobPart> BY_NUMBER = Comparator.comparingLong(JobPart::number);
  private static final Pattern NUMBER = Pattern.compile("[_+]\\[?(\\d{1,10})");

  /**
   * What accounting has, put right by what the controller lists. The controller keeps an ended job
   * for some minutes only, and accounting hears of every change later.
   */
  static List<JobPart> merged(List<JobPart> recorded, List<QueueEntry> listed) {
    Map<String, JobPart> parts = new HashMap<>();
    for (JobPart part : recorded) {
      // Tasks leave a waiting range one by one, so its label is soon another.
      boolean outdated =
          part.isRange()
              && listed.stream()
                  .anyMatch(entry -> !part.isOver() || entry.tasks().includes(part.firstTask()));
      if (!outdated) {
        parts.put(part.label, part.isOver() ? part : part.in(JobState.UNKNOWN));
      }
    }
    Map<String, JobPart> rows =
        recorded.stream()
            .collect(Collectors.toMap(JobPart::label, part -> part, (_, last) -> last));
    List<JobPart> endedRanges =
        recorded.stream().filter(part -> part.isRange() && part.isOver()).toList();
    for (QueueEntry entry : listed) {
      String label = entry.label().replaceFirst("%\\d+", "");
      JobPart row = rows.containsKey(label) ? rows.get(label) : rowless(label, endedRanges);
      parts.put(label, row.in(row.stateGiven(entry)));
    }
    return parts.values().stream().sorted(BY_NUMBER).toList();
  }

  /** A range that is cancelled soon after it has shrunk keeps its earlier tasks in accounting. */
  private static JobPart rowless(String label, List<JobPart> endedRanges) {
    JobPart unknown = new JobPart(label, JobState.UNKNOWN, JobState.UNKNOWN, 0, 0);
    return endedRanges.stream()
        .filter(range -> unknown.isRange() && range.tasks().includes(unknown.firstTask()))
        .findFirst()
        .map(range -> new JobPart(label, range.state, range.recorded, range.start, range.end))
        .orElse(unknown);
  }

  public TaskLabel tasks() {
    return new TaskLabel(label);
  }

  public boolean isRange() {
    return label.contains("[");
  }

  /** Whether it has ended, and is not to run again. */
  public boolean isOver() {
    return state.isEnd() && state != JobState.REQUEUED && state != JobState.RESIZING;
  }

  /** Whether nothing more will be learnt of it. */
  public boolean isSettled() {
    return isOver() && in(recorded).isOver();
  }

  private JobState stateGiven(QueueEntry entry) {
    if (entry.waits()) {
      return JobState.PENDING;
    }
    JobState named = entry.runs() ? JobState.RUNNING : JobState.parse(entry.state());
    // States such as COMPLETING hide how the job ends.
    return named != JobState.UNKNOWN
        ? named
        : recorded == JobState.UNKNOWN ? JobState.RUNNING : recorded;
  }

  private JobPart in(JobState other) {
    return new JobPart(label, other, recorded, start, end);
  }

  private JobId firstTask() {
    return new JobId(JobId.leaderOf(label) + "_" + number());
  }

  private long number() {
    Matcher number = NUMBER.matcher(label);
    return number.find() ? Long.parseLong(number.group(1)) : 0;
  }
}
