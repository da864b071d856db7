package jobstats.web.job;

import java.util.List;
import java.util.Optional;
import jobstats.core.fault.Failure;
import jobstats.core.job.Attempt;
import jobstats.core.store.JobTable;
import jobstats.core.store.RowKeys;
import jobstats.insight.advice.History;
import jobstats.insight.advice.PastRun;
import jobstats.insight.advice.RunHistorySource;
import jobstats.insight.assessment.Assessments;
import jobstats.insight.assessment.Effort;
import jobstats.insight.diagnosis.Diagnoses;
import jobstats.insight.script.BatchScript;
import jobstats.insight.script.Option;
import jobstats.insight.script.Request;

/** The past of one job, from Slurm's tables. */
public record SqlRunHistory(
    Jobs jobs, VisibleJob visible, Assessments assessments, Diagnoses diagnoses)
    implements RunHistorySource {
  @Override
  public History history(Attempt job) {

    List<PastRun> runs =
        jobs.namesakes(visible)
            .flatMap(some -> assessments.withoutEnergy().of(some, Effort.STORED).stream())
            .map(one -> PastRun.of(diagnoses.of(one)))
            .toList();
    String sql =
        "SELECT COUNT(*) FROM "
            + JobTable.nameOf(job.job().cluster())
            + " WHERE id_user = ? AND time_end = 0 AND state = 0 AND deleted = 0 AND job_name = ?";
    return new History(
        runs,
        jobs.database()
            .query(sql, List.of(visible.uid(), job.details().name()), row -> row.getInt(1))
            .getFirst());
  }

  /** Without the script, the top bit of a column still tells of memory by the core. */
  @Override
  public Request request(Attempt job) {
    Request request = Request.of(job.details().submission(), this::script);
    return request.whole() || Request.MEMORY.stream().anyMatch(request::has)
        ? request
        : ofRow("IF(j.mem_req >> 63, j.mem_req & 0xffffffffffff, NULL)", "")
            .map(mebibytes -> request.with(Option.MEM_PER_CPU, mebibytes + "M"))
            .orElse(request);
  }

  /** A site need not let the server read scripts. */
  private Optional<BatchScript> script() {
    try {
      return ofRow(
              "s.batch_script",
              " JOIN "
                  + JobTable.nameOf(visible.job().cluster())
                      .replace("_job_table`", "_job_script_table`")
                  + " s ON s.hash_inx = j.script_hash_inx")
          .map(BatchScript::new);
    } catch (Failure _) {
      return Optional.empty();
    }
  }

  private Optional<String> ofRow(String column, String join) {
    RowKeys key = new RowKeys(List.of(visible.place().key()));
    String sql =
        "SELECT %s FROM %s j%s WHERE j.job_db_inx IN (%s)"
            .formatted(column, JobTable.nameOf(visible.job().cluster()), join, key.sql());
    return jobs
        .database()
        .query(sql, key.parameters(), row -> Optional.ofNullable(row.getString(1)))
        .stream()
        .flatMap(Optional::stream)
        .findAny();
  }
}
