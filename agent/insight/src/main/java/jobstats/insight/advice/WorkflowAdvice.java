package jobstats.insight.advice;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import jobstats.insight.workload.Workload;

/** Advice on all steps of some workflows, the largest saving first. */
public record WorkflowAdvice(List<TaskAdvice> tasks) {
  public WorkflowAdvice only(Workload.Kind kind) {
    return new WorkflowAdvice(
        tasks.stream().filter(task -> task.workload().kind() == kind).toList());
  }

  public long users() {
    return tasks.stream().mapToLong(task -> task.workload().uid()).distinct().count();
  }

  /** Less what the rises cost. */
  public double saved(ToDoubleFunction<Savings> hours) {
    return tasks.stream().map(TaskAdvice::saved).mapToDouble(hours).sum();
  }

  /** Each remark once, with the names of the steps that it is about. */
  public Map<String, List<String>> remarks() {
    Map<String, List<String>> remarks = new LinkedHashMap<>();
    for (TaskAdvice task : tasks) {
      for (String remark : task.advice().sentences()) {
        remarks.computeIfAbsent(remark, _ -> new ArrayList<>()).add(task.label());
      }
    }
    return remarks;
  }

  /** The lines for the tools that take no file, by the workload's words. */
  public List<Map.Entry<String, Recipe>> recipes() {
    return tasks.stream()
        .filter(task -> !task.workload().kind().isTask() && !task.settings().isEmpty())
        .flatMap(
            task ->
                Recipe.of(task.advice(), task.latest(), Optional.of(task.workload()))
                    .map(recipe -> Map.entry(task.workload().words(), recipe))
                    .stream())
        .toList();
  }
}
