// A refresh would drop the anchor of the former address.
location.replace(document.currentScript.dataset.target + location.search + location.hash);
