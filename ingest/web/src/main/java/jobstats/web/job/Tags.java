package jobstats.web.job;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jobstats.core.fault.Printable;
import jobstats.core.job.Row;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.web.fault.Refusal;
import jobstats.web.state.StateDirectory;

/** The phases that jobs mark, in one file a job. */
public final class Tags {
  static final int MOST_PER_JOB = 500;
  private static final Pattern NAME = Pattern.compile("(?!es_)[A-Za-z0-9_.-]{1,64}");

  /** One attempt of one user's job; {@code start} is in seconds since 1970. */
  public record Owner(long uid, String cluster, long rawId, long start) {
    public static Owner of(VisibleJob entry) {
      return new Owner(
          entry.uid(), entry.job().cluster(), entry.job().rawId(), entry.job().start());
    }
  }

  /** A phase that has ended, or that lasts until the job does. */
  public record Phase(String name, Instant start, Instant stop) {}

  private record Mark(String name, long start, OptionalLong stop) {
    static Mark of(Json json) {
      return new Mark(
          json.at("name").text().orElse(""),
          (long) json.at("start").number().orElse(0),
          json.at("stop").number().stream().mapToLong(time -> (long) time).findFirst());
    }

    Json json() {
      Fields fields = Json.object().put("name", name).put("start", start);
      stop.ifPresent(time -> fields.put("stop", time));
      return fields.build();
    }
  }

  private final StateDirectory directory;

  public Tags(StateDirectory directory) {
    this.directory = directory;
  }

  /** Starts a phase, unless it is under way: each task of a job may say the same. */
  public synchronized void start(Owner job, String name, Instant time) {
    if (!NAME.matcher(name).matches()) {
      throw Refusal.badRequest(
          Printable.quoted(name)
              + " cannot name a phase. Use up to 64 letters, digits, _ . and -, and do not start"
              + " with es_.");
    }
    List<Mark> marks = read(job);
    if (marks.stream().noneMatch(mark -> mark.name().equals(name) && mark.stop().isEmpty())) {
      if (marks.size() >= MOST_PER_JOB) {
        throw new Refusal(409, "the job has " + MOST_PER_JOB + " phases, which is the limit.");
      }
      marks.add(new Mark(name, time.toEpochMilli(), OptionalLong.empty()));
      write(job, marks);
    }
  }

  /** Stops the latest phase of that name. Of several tasks, the last to say so counts. */
  public synchronized void stop(Owner job, String name, Instant time) {
    List<Mark> marks = read(job);
    int last = marks.stream().map(Mark::name).toList().lastIndexOf(name);
    if (last < 0) {
      throw new Refusal(409, "the phase " + Printable.quoted(name) + " was not started.");
    }
    marks.set(last, new Mark(name, marks.get(last).start(), OptionalLong.of(time.toEpochMilli())));
    write(job, marks);
  }

  /** The phases, cut to the job's time. A name's second use is {@code name#2}. */
  public List<Phase> of(VisibleJob entry) {
    long first = entry.job().start() * 1000;
    long last = entry.job().end() * 1000;
    Map<String, Integer> uses = new HashMap<>();
    List<Phase> phases = new ArrayList<>();
    // The first release kept a resized job's marks by row.
    for (Mark mark :
        entry.attempt().rows().stream()
            .map(Row::job)
            .flatMap(
                row ->
                    read(new Owner(entry.uid(), row.cluster(), row.rawId(), row.start())).stream())
            .toList()) {
      int use = uses.merge(mark.name(), 1, Integer::sum);
      long start = Math.clamp(mark.start(), first, last);
      phases.add(
          new Phase(
              mark.name() + (use == 1 ? "" : "#" + use),
              Instant.ofEpochMilli(start),
              Instant.ofEpochMilli(Math.clamp(mark.stop().orElse(last), start, last))));
    }
    return phases;
  }

  private List<Mark> read(Owner job) {
    return directory
        .readJson(job.uid() + "/" + file(job))
        .map(Json::elements)
        .orElse(List.of())
        .stream()
        .map(Mark::of)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private void write(Owner job, List<Mark> marks) {
    directory
        .child(Long.toString(job.uid()))
        .writeJson(file(job), Json.array(marks.stream().map(Mark::json)));
  }

  private static String file(Owner job) {
    return job.cluster() + "-" + job.rawId() + "-" + job.start() + ".json";
  }
}
