@import dev.proofload.report.Table
@import dev.proofload.report.Section
@param Table table
<div class="grid">
  <table>
    <thead>
      <tr>
        @for(Table.Column column : table.columns())
          <th scope="col" class="${column.figures() ? "figure" : null}">${column.heading()}</th>
        @endfor
      </tr>
    </thead>
    <tbody>
      @for(Table.Row row : table.rows())
        <tr class="${row.tone()}">
          @for(int i = 0; i < row.cells().size(); i++)
            @if(i == 0 && !row.detail().isEmpty())
              <td><button type="button" class="opens" aria-expanded="false">${row.cells().get(i)}</button></td>
            @else
              <td class="${table.columns().get(i).figures() ? "figure" : null}">${row.cells().get(i)}</td>
            @endif
          @endfor
        </tr>
        @if(!row.detail().isEmpty())
          <tr class="detail" hidden>
            <td colspan="${row.cells().size()}">
              <div>
                @for(Section.Block block : row.detail())
                  @template.block(block)
                @endfor
              </div>
            </td>
          </tr>
        @endif
      @endfor
    </tbody>
  </table>
</div>
