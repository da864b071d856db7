@import java.util.List
@import java.util.Map
@import jobstats.web.http.Frame
@import jobstats.web.page.*
@import jobstats.web.usage.Totals
@param Frame frame
@param Filters filters
@param String key
@param String heading
@param List<Map.Entry<String, Totals>> groups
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
      !{var totals = group.getValue();}
      <tr>
        <th scope="row"><a href="${frame.base()}${filters.jobsOf(key, group.getKey())}">${Show.text(group.getKey())}</a></th>
        <td class="n">${Show.count(totals.jobs())}</td>
        <td class="n">${totals.gpuHours() > 0 ? Show.hours(totals.gpuHours()) : "0"}</td>
        <td class="n"><b>${Show.hours(totals.idleGpuHours())}</b></td>
        <td>@template.meter(percent = totals.gpuPercent())</td>
        <td class="n">${Show.hours(totals.coreHours())}</td>
        <td class="n"><b>${Show.hours(totals.idleCoreHours())}</b></td>
        <td>@template.meter(percent = totals.cpuPercent())</td>
        <td>@template.meter(percent = totals.memoryPercent())</td>
        <td class="n">${Show.energy(totals)}</td>
        <td class="n">${Show.carbon(totals)}</td>
      </tr>
    @endfor
    </tbody>
  </table>
</div>
