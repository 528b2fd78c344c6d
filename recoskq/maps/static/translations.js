export const TRANSLATED = [];
export const TRANSLATIONS = {};
