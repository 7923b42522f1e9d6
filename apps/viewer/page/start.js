// Says why the page cannot start, in the notice that main.js removes once it has. This is a classic
// script in old syntax, so that it runs where the rest does not: from disk, or in an old browser.

(function () {
  if (matchMedia('(prefers-color-scheme: light)').matches) {
    document.documentElement.setAttribute('data-theme', 'light');
  }

  /** @param {ErrorEvent} event A failure to load has no message. */
  function reasonFor(event) {
    if (typeof DecompressionStream === 'undefined') {
      return 'This browser is too old. Vivace needs Safari 16.4, Chrome 111, Firefox 121 or later.';
    }
    if (event.message) return (event.error && event.error.message) || event.message;
    return location.protocol === 'file:'
      ? 'This folder needs a web server. From disk, open vivace.html, which is the same in one file.'
      : 'One of its files is missing, or did not arrive. Reload, or copy the whole folder again.';
  }

  /** @param {ErrorEvent} event */
  function explain(event) {
    const notice = document.getElementById('starting');
    if (!notice || event.target instanceof HTMLImageElement) return;
    notice.setAttribute('role', 'alert');
    notice.children[1].textContent = 'Vivace cannot start';
    notice.children[2].textContent = reasonFor(event);
  }

  addEventListener('error', explain, true);
})();
