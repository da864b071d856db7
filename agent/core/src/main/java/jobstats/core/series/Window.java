package jobstats.core.series;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import jobstats.core.job.Job;

/** A stretch of time in milliseconds since 1970, both ends included. */
public record Window(long first, long last) {
  public static Window of(Job job) {
    return new Window(job.start() * 1000, job.end() * 1000);
  }

  /** The least window that holds all of {@code jobs}, which are not none. */
  public static Window around(Collection<Job> jobs) {
    return jobs.stream().map(Window::of).reduce(Window::span).orElseThrow();
  }

  public long millis() {
    return Math.max(0, last - first);
  }

  public Window span(Window other) {
    return new Window(Math.min(first, other.first), Math.max(last, other.last));
  }

  public Window overlap(Window other) {
    return new Window(Math.max(first, other.first), Math.min(last, other.last));
  }

  /** This window in {@code count} pieces, so that each instant is in exactly one. */
  public List<Window> slices(long count) {
    long step = Math.ceilDiv(millis() + 1, Math.max(1, count));
    List<Window> slices = new ArrayList<>();
    for (long from = first; from <= last; from += step) {
      slices.add(new Window(from, Math.min(last, from + step - 1)));
    }
    return slices;
  }
}
