package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import jobstats.web.http.Query;
import jobstats.web.job.JobOrder;

/** The headings of the job list, each of which sorts by its column, and then in reverse. */
public record JobColumns(Query query, Optional<JobOrder> order) {
  /**
   * One column of the page.
   *
   * @param name as {@code jobstats list --sort} has it
   * @param style its cells' class
   */
  public record Heading(String name, String words, String style) {}

  public static final List<Heading> ALL =
      List.of(
          new Heading("job_id", "Job", ""),
          new Heading("user", "User", ""),
          new Heading("state", "State", ""),
          new Heading("start", "Started", ""),
          new Heading("elapsed_seconds", "Run time", "n"),
          new Heading("cores", "Cores", "n"),
          new Heading("gpus", "GPUs", "n"),
          new Heading("cpu_efficiency", "CPU", ""),
          new Heading("memory_efficiency", "Memory", ""),
          new Heading("gpu_efficiency", "GPU", ""),
          new Heading("wasted_core_hours", "Core-hours wasted", "n"),
          new Heading("wasted_gpu_hours", "GPU-hours wasted", "n"),
          new Heading("energy_kwh", "Energy", "n"));

  /** These are texts, which sort upwards. */
  private static final Set<String> TEXTS = Set.of("job_id", "user", "state", "start");

  /** The name of the column that is sorted by, or empty. */
  public String sorted() {
    return order.map(JobOrder::column).orElse("");
  }

  public boolean isReversed() {
    return order.filter(JobOrder::reverse).isPresent();
  }

  /** Whether it is sorted by a column that only the command and the API have. */
  public boolean isSortedByOther() {
    return order.isPresent() && heading().isEmpty();
  }

  /** Such as {@code , by Run time, highest first}. */
  public String words() {
    if (order.isEmpty()) {
      return ", by end time, latest first";
    }
    String by = ", by " + heading().map(Heading::words).orElse(sorted());
    if (heading().isEmpty() || TEXTS.contains(sorted())) {
      return isReversed() ? by + ", reversed" : by;
    }
    return by + (isReversed() ? ", lowest first" : ", highest first");
  }

  /** The value of aria-sort. */
  public String direction(Heading heading) {
    if (!heading.name().equals(sorted())) {
      return "none";
    }
    return TEXTS.contains(heading.name()) == isReversed() ? "descending" : "ascending";
  }

  /** The class of a cell that a phone shows only while the list is sorted by it. */
  public String narrowStyle(String column) {
    return column.equals(sorted()) ? "sorted" : "wide";
  }

  public Query link(Heading heading) {
    boolean reverse = heading.name().equals(sorted()) && !isReversed();
    return query.with("sort", heading.name()).with("reverse", reverse ? "1" : "");
  }

  public Query unsorted() {
    return query.with("sort", "").with("reverse", "");
  }

  private Optional<Heading> heading() {
    return ALL.stream().filter(heading -> heading.name().equals(sorted())).findAny();
  }
}
