import { find } from '../dom.js';

const PANELS = ['habits', 'proposals', 'inspector', 'recordings', 'blind'];

/** @param {string} chosen */
export function showPanel(chosen) {
  for (const panel of PANELS) {
    Object.assign(find(`tab-${panel}`, HTMLElement), {
      ariaSelected: String(panel === chosen),
      tabIndex: panel === chosen ? 0 : -1,
    });
    find(panel, HTMLElement).hidden = panel !== chosen;
  }
}

PANELS.forEach((panel, index) => {
  const tab = find(`tab-${panel}`, HTMLElement);
  tab.onclick = () => showPanel(panel);
  tab.onkeydown = ({ key }) => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    const next = PANELS[(index + (key === 'ArrowRight' ? 1 : PANELS.length - 1)) % PANELS.length];
    showPanel(next);
    find(`tab-${next}`, HTMLElement).focus();
  };
});
showPanel(PANELS[0]);
