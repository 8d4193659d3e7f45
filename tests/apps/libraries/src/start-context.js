export const getStartContext = () => ({});
