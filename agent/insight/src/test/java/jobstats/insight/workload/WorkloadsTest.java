package jobstats.insight.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import jobstats.core.config.Config;
import jobstats.core.config.YamlFile;
import jobstats.core.job.Ending;
import jobstats.core.job.JobDetails;
import jobstats.core.job.Submission;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadsTest {
  private static final String RUN = "0b6f6d3e-4c1f-4a57-9d0e-5f2f4a1c9e77";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          nf-BWA_MEM_(s7)      | sbatch .command.run | NEXTFLOW | Nextflow process BWA_MEM
          nf-A_B_(x_(y)_z      | sbatch .command.run | NEXTFLOW | Nextflow process A_B
          nf-multiqc           | sbatch .command.run | NEXTFLOW | Nextflow process multiqc
          nf-multiqc           | sbatch              | NEXTFLOW | Nextflow process multiqc
          align s7             | sbatch .command.run | NEXTFLOW | ""
          nf-main              | sbatch head.sh      | SCRIPT   | script nf-main
          nf-core-rnaseq       | sbatch head.sh      | SCRIPT   | script nf-core-rnaseq
          RUN                  | sbatch --job-name RUN --comment rule_bwa_mem_wildcards_s7 -t 5 --wrap=x | SNAKEMAKE | Snakemake rule bwa_mem of /home/w
          lab_RUN              | sbatch --comment 'rule_sort' --wrap=x                                    | SNAKEMAKE | Snakemake rule sort of /home/w
          RUN                  | sbatch --output /group_a/w/.snakemake/slurm_logs/rule_sort/%j.log --comment rule_sort | SNAKEMAKE | Snakemake rule sort of /home/w
          RUN                  | sbatch --output /w/.snakemake/slurm_logs/rule_sort/group_a/%j.log --comment rule_sort_wildcards_group_a | SNAKEMAKE | Snakemake rule sort of /home/w
          RUN                  | sbatch -o .snakemake/slurm_logs/rule_sort/%j.log --wrap=x                | SNAKEMAKE | Snakemake rule sort of /home/w
          RUN                  | sbatch --output /w/.snakemake/slurm_logs/group_g_a_b/%j.log --comment rule_g_a_b | SNAKEMAKE | ""
          RUN                  | sbatch --wrap=snakemake --comment rule_sort                              | SNAKEMAKE | ""
          RUN                  | ""                  | SNAKEMAKE | ""
          RUN                  | sbatch x.sh         | SCRIPT    | ""
          snakejob.sort.12.sh  | ""                  | SNAKEMAKE | Snakemake rule sort of /home/w
          snakejob.g.RUN.sh    | ""                  | SNAKEMAKE | ""
          smk-sort-s7          | sbatch -J smk-sort-s7 /w/.snakemake/tmp.ab/snakejob.sort.3.sh | SNAKEMAKE | Snakemake rule sort of /home/w
          train                | sbatch --comment rule_of_thumb t.sh | SCRIPT | script train
          submitit             | sbatch /w/.submission_file_ab.sh | SUBMITIT | submitit program /home/w
          sweep                | sbatch /w/.submission_file_ab.sh | SUBMITIT | script sweep
          dask-worker          | sbatch /tmp/a.sh    | DASK      | Dask cluster /home/w
          spawner-jupyterhub   | sbatch --parsable   | SESSION   | script spawner-jupyterhub
          Jupyter-Lab.sh       | sbatch j.sh         | SESSION   | script Jupyter-Lab.sh
          ondemand/sys/dashboard/sys/desktop | sbatch | SESSION  | script ondemand/sys/dashboard/sys/desktop
          jupyter_nbconvert    | sbatch j.sh         | SCRIPT    | script jupyter_nbconvert
          run_jupyter.sbatch   | sbatch j.sh         | SESSION   | script run_jupyter.sbatch
          nf-my$proc_(s1)      | sbatch .command.run | NEXTFLOW  | Nextflow process my$proc
          RUN                  | sbatch --comment rule_größe_wildcards_s1 | SNAKEMAKE | Snakemake rule größe of /home/w
          wrap                 | sbatch --wrap=true  | SCRIPT    | ""
          """)
  void tellsTheSameWork(String name, String line, Launcher launcher, String words) {
    JobDetails job = job(name.replace("RUN", RUN), line.replace("RUN", RUN));

    assertThat(Launcher.of(job)).isEqualTo(launcher);
    assertThat(Workloads.BUILT_IN.of(job).map(Workload::words).orElse("")).isEqualTo(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --wrap=python -m snakemake --snakefile '/a b/Snakefile' --force | /a b/Snakefile
          --wrap=python -m snakemake --snakefile /rna/main.smk --force    | /rna/main.smk
          --wrap=python -m snakemake --snakefile 'qc.smk'                 | /home/w/qc.smk
          --wrap=python -m snakemake --snakefile                          | /home/w
          /home/w/.snakemake/tmp.ab/snakejob.sort.3.sh                    | /home/w
          """)
  void aRuleBelongsToItsWorkflow(String end, String workflow) {
    assertThat(Workloads.BUILT_IN.of(job(RUN, "sbatch --comment rule_sort " + end)))
        .contains(new Workload(7, Workload.Kind.SNAKEMAKE, "sort", workflow));
  }

  @Test
  void aProcessWhoseNameWasCutOffIsNotPooled() {
    assertThat(Workloads.BUILT_IN.of(job("nf-" + "A".repeat(253), "sbatch .command.run")))
        .isEmpty();
  }

  @Test
  void aSitesPatternsPoolByTheirGroupsAndLeaveTasksAlone() {
    Workloads site = site("['(cromwell)_[0-9a-f]+_(.+)', '(nf)-.*']");

    assertThat(site.of(job("cromwell_1a2b_Align", "sbatch s")))
        .contains(new Workload(7, Workload.Kind.PATTERN, "cromwell Align"));
    assertThat(site.of(job("nf-A_(1)", ""))).contains(new Workload(7, Workload.Kind.NEXTFLOW, "A"));
    assertThatThrownBy(() -> site("['a.*']")).hasMessageContaining("needs a (group)");
    assertThatThrownBy(() -> site("['(a']")).hasMessageContaining("not a regular expression");
  }

  @Property(seed = "28", tries = 300)
  void noTagOrWildcardChangesATaskOrGetsIntoItsName(@ForAll @StringLength(max = 60) String text) {
    assertThat(
            Workloads.BUILT_IN
                .of(job("nf-A_B_(" + text + ")", "sbatch .command.run"))
                .map(Workload::name))
        .contains("A_B");
    assertThat(
            Workloads.BUILT_IN
                .of(job(RUN, "sbatch --comment rule_a_b_wildcards_" + text))
                .map(Workload::name))
        .contains("a_b");
    Workloads.BUILT_IN
        .of(job(RUN, "sbatch --comment rule_" + text))
        .ifPresent(rule -> assertThat(rule.name()).matches("[\\p{L}\\p{M}\\p{N}_.-]+"));
  }

  @ParameterizedTest
  @CsvSource({
    "A:B_C,NEXTFLOW,A_B_C,true",
    "A:B (s1),NEXTFLOW,A_B,true",
    "rule_map,SNAKEMAKE,map,true",
    "rule_map,SCRIPT,map,false"
  })
  void aStepIsFoundAsItsToolPrintsIt(String typed, Workload.Kind kind, String name, boolean found) {
    assertThat(Workloads.BUILT_IN.called(typed).test(new Workload(7, kind, name))).isEqualTo(found);
  }

  @ParameterizedTest
  @CsvSource({
    "TRIM,QC_TRIM,true",
    "TRIM,TRIM_LONG,true",
    "A_B,QC_A_B,true",
    "TRIM,TRIM,false",
    "TRIM,RETRIM,false",
    "QC_TRIM,TRIM,false"
  })
  void aSelectorReachesLongerNames(String own, String other, boolean reaches) {
    assertThat(
            new Workload(7, Workload.Kind.NEXTFLOW, own)
                .maySelect(new Workload(7, Workload.Kind.NEXTFLOW, other)))
        .isEqualTo(reaches);
  }

  private static Workloads site(String patterns) {
    return Workloads.of(
        Config.of(
            Optional.empty(),
            YamlFile.parse("workloads: {patterns: " + patterns + "}", "/c.yaml")));
  }

  private static JobDetails job(String name, String line) {
    return new JobDetails(
        "user1",
        "",
        name,
        "",
        "",
        OptionalLong.empty(),
        OptionalDouble.empty(),
        new Submission(7, 0, 0, line, "/home/w", 0),
        Ending.UNKNOWN);
  }
}
