/** `:where` has no specificity, so any rule of the user's wins. */
export const MENU_STYLE = `
:where(.pick-menu){position:fixed;inset:auto;z-index:2147483647;box-sizing:border-box;margin:0;padding:4px;
min-width:160px;max-width:min(360px,100vw);max-height:min(480px,100vh);overflow:auto;border:1px solid #8884;
border-radius:8px;background:#1c2029;color:#eef1f6;box-shadow:0 8px 24px #0006;font:13px/1.4 system-ui,sans-serif;
user-select:none;-webkit-user-select:none}
:where(.pick-menu-item){padding:6px 10px;border-radius:5px;overflow:hidden;white-space:nowrap;
text-overflow:ellipsis;cursor:pointer;outline:1px solid transparent}
:where(.pick-menu-item:focus){background:#2563eb;color:#fff}
@media (forced-colors:active){:where(.pick-menu-item:not(:focus)){outline:0}}
@media (pointer:coarse){:where(.pick-menu-item){padding-block:12px}}`
