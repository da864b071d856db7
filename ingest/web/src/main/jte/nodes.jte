@import java.util.TreeMap
@import jobstats.insight.assessment.Efficiency
@import jobstats.web.page.*
@import jobstats.web.review.JobJson
@param JobPage page
!{var diagnosis = page.review().diagnosis(); var whole = diagnosis.job().efficiency();}
<h2>By node</h2>
<div class="card scroll" tabindex="0" role="region" aria-label="By node">
  <table class="tight">
    <thead><tr><th>Node</th><th>Device</th><th>Mean load</th><th colspan="2">Peak memory</th></tr></thead>
    <tbody>
    @for(var node : page.nodes().entrySet())
      <tr>
        !{var cpu = Efficiency.cpuOf(diagnosis.job().summary().orElseThrow(), node.getKey(), node.getValue());}
        <th scope="row">${Show.text(node.getKey())}</th>
        <td>CPU</td>
        <td>@template.meter(percent = JobJson.percent(cpu), grade = diagnosis.cpuGrade().ofPart(cpu, whole.cpu()))</td>
        <td>@template.meter(percent = JobJson.percent(Efficiency.memoryOf(node.getValue())))</td>
        <td>${Show.sizes(Efficiency.memoryOf(node.getValue()))}</td>
      </tr>
      @for(var gpu : new TreeMap<>(node.getValue().gpus()).entrySet())
        <tr class="part">
          <td></td>
          <td>GPU ${Show.text(gpu.getKey())}</td>
          <td>@template.meter(percent = gpu.getValue().utilization(), grade = diagnosis.gpuGrade().ofPart(Efficiency.loadOf(gpu.getValue()), whole.gpu()))</td>
          <td>@template.meter(percent = JobJson.percent(Efficiency.memoryOf(gpu.getValue())))</td>
          <td>${Show.sizes(Efficiency.memoryOf(gpu.getValue()))}</td>
        </tr>
      @endfor
    @endfor
    </tbody>
  </table>
</div>
