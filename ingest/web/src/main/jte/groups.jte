@import java.util.List
@import java.util.Map
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.insight.assessment.UsageTotals
@import jobstats.web.usage.UsageJson
@param Frame frame
@param Filters filters
@param String key
@param String heading
@param List<Map.Entry<String, UsageTotals>> groups
<h2>By ${key}</h2>
<div class="card scroll" tabindex="0" role="region" aria-label="By ${key}">
  <table>
    <thead>
    <tr>
      <th>${heading}</th><th class="n">Jobs</th><th class="n">GPU-hours</th><th class="n">Idle</th><th>GPU</th>
      <th class="n">Core-hours</th><th class="n">Idle</th><th>CPU</th><th>Memory</th><th class="n">Energy</th><th class="n">CO₂e</th>
    </tr>
    </thead>
    <tbody>
    @for(var group : groups)
      !{var totals = group.getValue(); var gpus = totals.hours().gpus(); var cores = totals.hours().cores();}
      <tr>
        <th scope="row"><a href="${frame.base()}${filters.jobsOf(key, group.getKey())}">${Show.text(group.getKey())}</a></th>
        <td class="n">${Show.count(totals.jobs())}</td>
        <td class="n">${gpus.held() > 0 ? Show.hours(gpus.held()) : "0"}</td>
        <td class="n"><b>${Show.hours(gpus.idle())}</b></td>
        <td>@template.meter(percent = UsageJson.percent(gpus.usedShare()))</td>
        <td class="n">${Show.hours(cores.held())}</td>
        <td class="n"><b>${Show.hours(cores.idle())}</b></td>
        <td>@template.meter(percent = UsageJson.percent(cores.usedShare()))</td>
        <td>@template.meter(percent = UsageJson.percent(totals.efficiency().memory()))</td>
        <td class="n">${Show.energy(totals.energy().bill())}</td>
        <td class="n">${Show.carbon(totals)}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
